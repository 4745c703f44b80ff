"""Results that leave the workbench: figures, animations, tables, reports and scripts."""
