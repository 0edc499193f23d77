# Remove the "# " before a setting to change it, then restart `preceptor clinic serve`.

## Alerts. Without mail or a webhook, an alert is seen only by someone who opens the queue.
# url: https://preceptor.clinic.example:8400  # where the link in an alert leads
# mail:
#   host: smtp.clinic.example
#   port: 587
#   sender: preceptor@clinic.example
#   security: starttls  # or tls; none only for a server on this machine
#   user: preceptor  # the password is read from PRECEPTOR_SMTP_PASSWORD
# webhook: https://chat.clinic.example/hooks/supervision
# escalate_after_minutes: 30

## Sessions are erased this long after they were added. Unset, they are kept.
# retention_days: 365

## Signing in
# idle_minutes: 30
# sign_in_hours: 12
# lock_after_failures: 5
# lock_minutes: 15

## Rates are hidden for a subgroup with fewer clients than this.
# smallest_group: 10

## The options of `preceptor review`. Give files by their full paths.
# review:
#   writer: auto
#   manual: mi
