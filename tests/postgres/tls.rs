//! `sslmode` and certificates, against a Postgres of this test's own.

use std::process::Command;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::support::*;

const PORT: &str = "25434";

struct Cluster(String);

impl Cluster {
    fn control(action: &str) -> String {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres"));
        String::from_utf8(script.arg(action).env("TEST_POSTGRES_PORT", PORT).output().unwrap().stdout)
            .unwrap()
    }

    /// Restarts it with this certificate and key, which it writes itself so that it owns the file.
    async fn present(&self, pem: &str) {
        let mut connection =
            PgConnection::connect(&format!("{}?sslmode=disable", self.0.trim())).await.unwrap();
        for statement in [
            &format!("COPY (SELECT regexp_split_to_table('{pem}', E'\\n')) TO PROGRAM 'cat > server.pem'"),
            "ALTER SYSTEM SET ssl_cert_file = 'server.pem'",
            "ALTER SYSTEM SET ssl_key_file = 'server.pem'",
            "ALTER SYSTEM SET ssl = on",
        ] {
            sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut connection).await.unwrap();
        }
        Self::control("crash");
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        Self::control("stop");
    }
}

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut parameters = CertificateParams::new(["localhost".into()]).unwrap();
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    parameters.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap()
}

/// Starts a server, and gives its warnings or why it stopped.
async fn start(program: &Program, host: &str, query: &str) -> Result<String, String> {
    let program =
        program.set("DATABASE_URL", format!("postgres://noughts:noughts@{host}:{PORT}/postgres?{query}"));
    let said = match program.run("status").await {
        Ok(_) => {
            let server = program.serve().await;
            assert_eq!(verdict(server.visitor().text("/readyz").await), "ok");
            Ok(server.log().lines().filter(|line| line.contains("WARN")).collect())
        }
        Err(_) => Err(program.run("serve").await.unwrap_err()),
    };
    let (Ok(text) | Err(text)) = &said;
    assert!(!text.contains("waiting for") && !text.contains("secret"), "{text}");
    said
}

#[tokio::test]
async fn a_url_is_as_safe_as_for_libpq_or_the_server_says_why_not() {
    let (cluster, program) = (Cluster(Cluster::control("start")), Program::bare());
    let save = |name, text: &str| std::fs::write(program.folder.path().join(name), text).unwrap();
    let refused =
        async |host, query, cause| assert_says(&start(&program, host, query).await.unwrap_err(), cause);
    let warned =
        async |query, warning| assert_says(&start(&program, "localhost", query).await.unwrap(), warning);
    let is_quiet = async |program: &Program, query| {
        assert_eq!(start(program, "localhost", query).await, Ok(String::new()))
    };
    for query in ["sslmode=require", "ssl=true", "requiressl=1"] {
        refused("localhost", query, "does not support TLS").await;
    }

    let (ours, key) = (authority("ours"), KeyPair::generate().unwrap());
    let certificate = CertificateParams::new(["localhost".into()]).unwrap().signed_by(&key, &ours).unwrap();
    cluster.present(&(certificate.pem() + &key.serialize_pem())).await;
    save("ours.pem", &ours.pem());
    save("other.pem", &authority("other").pem());

    is_quiet(&program, "sslmode=require").await;
    is_quiet(&program, "ssl=true").await;
    refused("localhost", "sslmode=verify-full&ssl=true", "No trusted authority").await;
    is_quiet(&program, "sslmode=verify-full&sslrootcert=ours.pem").await;
    is_quiet(&program.set("SSL_CERT_FILE", "ours.pem"), "sslrootcert=system").await;
    refused("localhost", "sslrootcert=system", "No trusted authority").await;
    refused("localhost", "sslrootcert=system&sslmode=require", "only with sslmode=verify-full").await;
    refused("localhost", "sslmode=require&sslrootcert=other.pem", "No trusted authority").await;
    refused(
        "localhost",
        "sslmode=verify-full&sslrootcert=missing.pem",
        r#""missing.pem", which cannot be read"#,
    )
    .await;
    refused("localhost", "sslmode=require&sslcert=missing.pem", "sslcert=").await;
    refused("127.0.0.1", "sslmode=verify-full&sslrootcert=ours.pem", "must be a subjectAltName").await;
    refused("localhost", "sslmode=required", "which must be disable, allow").await;
    for root in ["other.pem".to_owned(), authority("inline").pem()] {
        let from_variables = program.set("PGSSLMODE", "require").set("PGSSLROOTCERT", root);
        assert_says(
            &start(&from_variables, "localhost", "sslmode=").await.unwrap_err(),
            "No trusted authority",
        );
    }
    for query in ["sslmode=require&sslrootcert=ours.pem", "sslmode=verify-ca&sslrootcert=ours.pem"] {
        is_quiet(&program, query).await;
        refused("127.0.0.1", query, "must be a subjectAltName").await;
    }
    warned("sslrootcert=other.pem", "ignored unless sslmode").await;
    for parameter in ["channel_binding", "connect_timeout", "sslpassword"] {
        let query = "sslmode=require&channel_binding=require&connect_timeout=10&sslpassword=secret";
        assert_says(
            &start(&program, "localhost", query).await.unwrap(),
            &format!("{parameter:?}, which is ignored"),
        );
    }

    let plain = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    cluster.present(&(plain.cert.pem() + &plain.signing_key.serialize_pem())).await;
    save("plain.pem", &plain.cert.pem());
    refused("localhost", "sslmode=verify-full", "its own if it is self-signed").await;
    is_quiet(&program, "sslmode=verify-full&sslrootcert=plain.pem").await;

    cluster.present(&(ours.pem() + &ours.key().serialize_pem())).await;
    refused("localhost", "sslmode=verify-full&sslrootcert=ours.pem", "CA:FALSE").await;

    cluster.present(include_str!("data/version-1.pem")).await;
    refused("localhost", "", "version 1 certificate").await;
}
