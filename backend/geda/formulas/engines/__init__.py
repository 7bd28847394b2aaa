"""The programs that calculate: formualizer and IronCalc in a process of their own, and LibreOffice."""
