"""Tables: CSV and TOML files whose rows are entries."""
