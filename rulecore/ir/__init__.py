"""The checked program, and all that follows from it whatever it is compiled to."""
