echo RAN-x
