"""What several frontends use."""
