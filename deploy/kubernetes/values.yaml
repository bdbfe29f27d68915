# UNTRIED: this has never been applied to a cluster. Values for the Zero to JupyterHub Helm chart.
# Replace each word in CAPITALS. docs/teaching.md explains the sizes.
hub:
  config:
    JupyterHub:
      authenticator_class: github
    GitHubOAuthenticator:
      client_id: CLIENT_ID
      oauth_callback_url: https://HUB_HOST/hub/oauth_callback
      allowed_organizations: [ORGANISATION]
      scope: ["read:org"]
      # Give client_secret with --set, so that it is never in this file.

proxy:
  https:
    enabled: true
    hosts: [HUB_HOST]
    letsencrypt:
      contactEmail: YOUR_EMAIL

singleuser:
  image:
    name: YOUR_IMAGE  # built from the Dockerfile beside this file
    tag: YOUR_TAG
  defaultUrl: /lab
  cpu:
    guarantee: 0.1
    limit: 1
  memory:
    guarantee: 512M
    limit: 1G
  storage:
    capacity: 1Gi

cull:
  enabled: true
  timeout: 3600
