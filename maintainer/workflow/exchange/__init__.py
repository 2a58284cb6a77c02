"""Sources, targets and exports: where a base meets other programs."""
