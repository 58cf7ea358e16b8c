"""The terminal table. It draws from views, logs and display hints, and knows no game."""
