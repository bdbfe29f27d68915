"""Memory for long conversations: what to send again, what to shorten, and what to keep on disk."""
