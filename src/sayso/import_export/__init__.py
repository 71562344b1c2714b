"""Import and export: iCalendar, CSV, Markdown and Sayso's own JSON."""
