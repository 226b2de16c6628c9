services:
  dicehall:
    build: .
    restart: unless-stopped
    ports:
      - "4201:4201" # telnet
      - "4202:4202" # the web page
    volumes:
      # The database, and dicehall.toml if you have one.
      - data:/data
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
