"""Scores the columns of design.toml: for each line that it reads, it prints the mass and two constraints."""
import math
import sys

LOAD = 200e3  # N
LENGTH = 3000  # mm

for line in sys.stdin:
    tubes, diameter, wall = map(float, line.split())
    area = math.pi * diameter * wall
    mass = tubes * (7.85e-6 * area * LENGTH + 1.5)
    stress = LOAD / (tubes * area)
    buckling_stress = math.pi ** 2 * 210e3 * (diameter ** 2 + wall ** 2) / (8 * LENGTH ** 2)
    print(mass, stress / 235 - 1, stress / buckling_stress - 1, flush=True)
