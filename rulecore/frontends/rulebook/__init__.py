"""A printable reference of the rules in force, as one HTML page that needs nothing else."""
