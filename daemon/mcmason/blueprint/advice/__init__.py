"""Advice for whoever designs a build. None of it ever stops one."""
