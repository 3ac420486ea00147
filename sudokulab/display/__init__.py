"""Pictures, charts and notebook views."""
