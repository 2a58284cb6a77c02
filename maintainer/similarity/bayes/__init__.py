"""The Bayesian-network measure (after Dingsøyr, 1998): its network, inference and BIF."""
