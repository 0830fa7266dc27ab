/** The secrets' names for a folder that is too large to search. Globs cannot spare templates and certificates. */
export const SECRET_GLOBS = `.env .envrc .env.* .env-* .env_* *.env *.env.* *.env~ #*# .flaskenv .dev.vars*
  id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.keytab
  *.pem *.key *.p8 *.asc *.priv *.bak *.old *.orig *.backup *.save *.swp *~ *?copy
  .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .dockercfg .s3cfg .boto .my.cnf .terraformrc
  .sentryclirc .vault?token* .vault?pass* .secret .secrets kubeconfig *.kubeconfig
  *.tfvars *.tfvars.json *.tfstate *.tfstate.* *service*account*.json *adminsdk*.json *client_secret*.json
  *gcp?key*.json *google?key*.json sa?key*.json *.sa?key*.json *-sa?key*.json *_sa?key*.json
  .aws/credentials .docker/config.json .kube/config .cargo/credentials`
  .split(/\s+/)
  .concat(
    ['json', 'yaml', 'yml', 'toml', 'ini', 'properties'].flatMap((type) => [
      `*secrets*.${type}`,
      `*credentials*.${type}`,
    ]),
  );
