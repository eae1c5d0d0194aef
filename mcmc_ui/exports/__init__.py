"""Taking a run away: as a link, one HTML file, a script, a table or a picture."""
