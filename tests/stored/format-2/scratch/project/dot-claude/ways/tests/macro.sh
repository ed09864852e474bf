echo RAN-tests
