"""The language server. Only `server` knows of the protocol; the rest works in spans and names."""
