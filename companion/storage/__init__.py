"""Everything that is kept between evenings, in one SQLite file."""
