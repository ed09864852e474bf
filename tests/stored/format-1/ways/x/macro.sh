echo RAN
