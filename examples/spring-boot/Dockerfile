# This recipe has not been run. First run `mvn package` on Linux, for the image's processor.
FROM eclipse-temurin:17-jre
COPY target/distribution /app
RUN useradd --create-home service
USER service
ENTRYPOINT ["/app/bin/service"]
