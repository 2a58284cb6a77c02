"""The record: tables, transactions and the audit chain. Rows are added, never rewritten."""
