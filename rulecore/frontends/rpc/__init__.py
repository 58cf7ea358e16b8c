"""The Python API as JSON-RPC 2.0, a message a line."""
