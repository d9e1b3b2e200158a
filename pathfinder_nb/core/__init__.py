"""What every other folder uses: errors, settings, HTTP, files, codes, terms, frames and queries."""
