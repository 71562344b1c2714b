#!/usr/bin/env bash
# Deploy Sayso to Cloud Run, with its secrets and its scheduler. Run it again to upgrade. See docs/deployment.md.
set -euo pipefail
: "${PROJECT:?}" "${REGION:?}" "${IMAGE:?}" "${SQL_INSTANCE:?}"
export CLOUDSDK_CORE_PROJECT=$PROJECT CLOUDSDK_RUN_REGION=$REGION IMAGE SQL_INSTANCE
export SERVICE_ACCOUNT=sayso@$PROJECT.iam.gserviceaccount.com
PUBLIC_URL=${PUBLIC_URL:-https://sayso-$(gcloud projects describe "$PROJECT" --format='value(projectNumber)').$REGION.run.app}
export PUBLIC_URL

exists() { gcloud "$@" >/dev/null 2>&1; }
random() { openssl rand -hex 32; }
database_url() { echo "${DATABASE_URL:?is needed the first time}"; }

# secret NAME MAKER: one that exists is kept, since a new key would lock the stored credentials.
secret() {
  if ! exists secrets describe "$1"; then
    value=$("$2")
    printf %s "$value" | gcloud secrets create "$1" --data-file=-
  fi
  gcloud secrets add-iam-policy-binding "$1" --member="serviceAccount:$SERVICE_ACCOUNT" \
    --role=roles/secretmanager.secretAccessor >/dev/null
}

exists iam service-accounts describe "$SERVICE_ACCOUNT" || gcloud iam service-accounts create sayso
gcloud projects add-iam-policy-binding "$PROJECT" --member="serviceAccount:$SERVICE_ACCOUNT" \
  --role=roles/cloudsql.client --condition=None >/dev/null
secret sayso-database-url database_url
secret sayso-secret-key random
secret sayso-cron-secret random

service=$(mktemp --suffix=.yaml)
trap 'rm -f "$service"' EXIT
envsubst <"$(dirname "$0")/service.yaml" >"$service"
gcloud run services replace "$service"
# Sayso checks its own tokens.
gcloud run services add-iam-policy-binding sayso --member=allUsers --role=roles/run.invoker >/dev/null

exists scheduler jobs describe sayso --location="$REGION" ||
  gcloud scheduler jobs create http sayso --location="$REGION" --schedule='* * * * *' \
    --uri="$PUBLIC_URL/api/v1/cron/deferred" --http-method=POST --attempt-deadline=180s \
    --headers="X-Cron-Secret=$(gcloud secrets versions access latest --secret=sayso-cron-secret)" >/dev/null
echo "Sayso is at $PUBLIC_URL"
