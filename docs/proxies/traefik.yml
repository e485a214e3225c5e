# A dynamic configuration for Traefik's file provider. It expects an entry point `websecure` and a certificate
# resolver `letsencrypt`. Start Noughts with
#   NOUGHTS_PUBLIC_URL=https://noughts.example.org NOUGHTS_TRUSTED_PROXIES=127.0.0.1
http:
  routers:
    noughts:
      rule: Host(`noughts.example.org`)
      entryPoints: [websecure]
      tls: { certResolver: letsencrypt }
      service: noughts
  services:
    noughts:
      loadBalancer:
        servers:
          - url: http://127.0.0.1:8080
        serversTransport: noughts
  serversTransports:
    noughts:
      forwardingTimeouts:
        # Noughts closes a connection after 10 s idle, so Traefik must give it up first.
        idleConnTimeout: 5s
