urrdL
