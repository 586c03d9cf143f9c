"""Tables, plots, drawings and HTML."""
