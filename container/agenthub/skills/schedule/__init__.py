"""Timers, alarms, reminders, commands for later and watches."""
