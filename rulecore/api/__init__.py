"""Loading, games and saves: the one place that joins the stages."""
