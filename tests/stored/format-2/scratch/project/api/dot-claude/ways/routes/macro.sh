echo RAN-routes
