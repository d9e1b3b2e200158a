/** Only for HTML that the kernel has escaped. */
export function Html({ html }: { html: string }) {
  return <div class="pf-text" dangerouslySetInnerHTML={{ __html: html }} />;
}
