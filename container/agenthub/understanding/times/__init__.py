"""Sentences about timers, alarms, reminders, calendars and messages, and commands for later."""
