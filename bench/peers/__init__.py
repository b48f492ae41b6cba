"""Races Sfumato against Cycles, Mitsuba, OSPRay and POV-Ray. docs/benchmark.md has the method."""
