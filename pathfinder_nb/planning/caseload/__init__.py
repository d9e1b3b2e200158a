"""An advisor's roster: from a spreadsheet of advisees to who needs them first."""
