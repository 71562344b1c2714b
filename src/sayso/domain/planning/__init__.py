"""Lay open tasks into free working hours.

`todos` says which tasks need time, `review` what their blocks are still worth, and `scheduler` where the rest
goes. docs/planning.md gives the rules.
"""
