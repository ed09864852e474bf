echo RAN-longer
