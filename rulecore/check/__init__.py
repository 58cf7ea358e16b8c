"""Binds names and checks types, turning the syntax tree into a smaller, typed one."""
