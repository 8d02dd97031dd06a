"""Cards, sleeve labels and category tokens of our own design, as pictures and as a PDF."""
