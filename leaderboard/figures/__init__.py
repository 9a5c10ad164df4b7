"""Plotly figures as plain dictionaries, which are far quicker to build than graph objects. No Django."""
