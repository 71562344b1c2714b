"""What Sayso can do. Each action is declared once, and every door and planner works from that."""
