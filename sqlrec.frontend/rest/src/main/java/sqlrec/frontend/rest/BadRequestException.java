package sqlrec.frontend.rest;

/** A fault of the request itself: status 400. */
final class BadRequestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  BadRequestException(String message) {
    super(message, null, false, false);
  }
}
