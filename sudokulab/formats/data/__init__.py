"""Read puzzles from structured data: JSON, program source, XML, workbooks and NumPy arrays."""
