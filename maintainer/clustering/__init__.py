"""K-means, and each case's role in its cluster."""

from maintainer.clustering.roles import AUXILIARY, PIVOT, SUPPORT, Clusters, cluster
from maintainer.clustering.space import Space, one_thread

__all__ = ["AUXILIARY", "PIVOT", "SUPPORT", "Clusters", "Space", "cluster", "one_thread"]
