services:
  usher:
    build: .
    env_file: .env
    environment:
      USHER_DATA_DIR: /var/lib/usher
    volumes:
      - usher:/var/lib/usher
    init: true
    restart: unless-stopped

volumes:
  usher:
