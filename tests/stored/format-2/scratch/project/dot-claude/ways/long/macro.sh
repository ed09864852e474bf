echo RAN-long
