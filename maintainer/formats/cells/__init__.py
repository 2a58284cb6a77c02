"""One column of text cells, and the numbers, dates or categories that it holds."""
