"""The dashboard: a blueprint for each area. Pages hold no rules."""
