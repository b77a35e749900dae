"""What people said about texts, and how it is kept. Nothing here knows of pipelines."""
